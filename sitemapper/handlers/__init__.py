"""Download handlers for HTTP and FTP."""
