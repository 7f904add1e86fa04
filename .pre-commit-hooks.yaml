- id: sitemapper
  name: Check links in Markdown
  description: Find links to files and headings that do not exist.
  entry: sitemapper check
  language: python
  types_or: [markdown, mdx]
  # One run reads on every core, and reports each target once.
  require_serial: true
