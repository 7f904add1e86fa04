"""Downloader and spider middlewares, one a file. spiders/wiring.py installs them."""
