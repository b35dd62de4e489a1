"""What commands leave behind: files that appear whole, and text that is safe to print."""
