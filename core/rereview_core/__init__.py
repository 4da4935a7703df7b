"""The rules of rereview. Pure: time, keys and bytes come in as arguments."""
