"""Commands that stand in for Scrapy's own."""
