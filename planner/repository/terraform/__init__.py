"""Terraform and OpenTofu: what their files declare, worked out without running either."""
