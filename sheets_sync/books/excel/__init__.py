"""Excel workbooks, changed only in the parts of the zip that are ours."""
