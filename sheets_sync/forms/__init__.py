"""Forms, which describe the tabs that people fill: for reading, templates, dropdowns and docs."""
