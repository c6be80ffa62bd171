"""WARC, ARC, WACZ and HAR files as one stream of captures."""
