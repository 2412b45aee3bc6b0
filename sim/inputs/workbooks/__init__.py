"""Workbooks (.xlsx, .ods and .xls) as sheets of text, which are then read like any other table."""
