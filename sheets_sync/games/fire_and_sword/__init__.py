"""The Moldavian hex campaign: its tabs, sentences and map."""
