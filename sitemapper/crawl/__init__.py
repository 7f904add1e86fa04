"""The state of a running crawl, free of Scrapy and the network."""
