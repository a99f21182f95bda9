"""Read and write Excel workbooks, changing only the parts of the zip that hold our tabs."""
