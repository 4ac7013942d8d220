"""What every metric is built on: options, checked columns, errors and the evaluate adapter."""
