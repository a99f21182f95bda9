"""The Moldavian campaign for By Fire and Sword: rules F1 to F35."""
