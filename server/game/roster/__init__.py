"""What tables and clubs both need to know about people: names, ids and chat. Pure."""
