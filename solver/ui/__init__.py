"""The page: its tabs, its wording and its look. Importing this package does not import Gradio."""
