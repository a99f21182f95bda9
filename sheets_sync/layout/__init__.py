"""Tools for laying out tabs and drawing pictures. They know nothing of what is shown."""
