"""The steps that move Rancher and the add-ons."""
