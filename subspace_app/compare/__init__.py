"""The Compare page: runs side by side, or one method over many values."""
