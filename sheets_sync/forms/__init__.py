"""How a tab that people fill is described, once: for reading, templates, dropdowns and docs."""
