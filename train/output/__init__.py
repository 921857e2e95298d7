"""What a run leaves: dev figures, calibration, the model card and the push to the Hub."""
