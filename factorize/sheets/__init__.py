"""Spreadsheets for evaluators and annotators."""
