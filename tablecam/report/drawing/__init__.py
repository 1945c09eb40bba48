"""The pictures of a report: a photo of the table or a drawn map, with moves and shots on it."""
