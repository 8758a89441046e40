"""Infers what only text and sheets leave open. The layout of columns is for `layouts/infer`.

An answer that drops a cell needs the whole file. The first rows alone can only raise a doubt.
"""
