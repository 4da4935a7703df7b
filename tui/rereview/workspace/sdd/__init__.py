"""The `.sdd/` folder that holds receipts."""
