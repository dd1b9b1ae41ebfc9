"""What any rule set lets people do."""
