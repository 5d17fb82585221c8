"""This is the one owner of a player: their record, their places, and rename, ban and erase."""
