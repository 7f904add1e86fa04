# scrapyd-deploy builds its egg by running this file; the metadata is in pyproject.toml.
from setuptools import setup

setup()
