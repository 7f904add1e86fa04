"""Commands that stand in for Scrapy's own. For any other spider than ours, they do just what Scrapy's do."""
