"""The default method's accuracy, cross-validated by publisher."""
