"""An instructor's commands: load, verify, release, init and the demo."""
