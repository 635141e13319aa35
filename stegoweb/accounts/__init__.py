"""People: their accounts, invitations and API tokens."""
