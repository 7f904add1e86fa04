"""What to request next, free of Scrapy and the network."""
