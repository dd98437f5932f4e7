"""The official hosts: kaggle-environments, the kit protocol, and the submission bundle."""
