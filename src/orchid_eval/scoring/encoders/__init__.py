"""What every use of a transformers model shares: loading, the device, batches and progress."""
