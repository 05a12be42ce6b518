"""For a program that builds banks: the grammar, and the extensions that a project can name."""

from PyInstaller.utils.hooks import collect_data_files, collect_entry_point

datas, hiddenimports = collect_entry_point("akpy.extensions")
datas += collect_data_files("akpy.dsl")
