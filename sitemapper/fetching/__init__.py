"""Scrapy components that get answers from servers."""
