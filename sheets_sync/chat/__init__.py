"""The league's chat: the message to paste, and posting to Discord."""
