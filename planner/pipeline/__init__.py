"""`plan`, `check` and `exit`, each as a run through the stages."""
