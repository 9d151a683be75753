"""Is this answer right, this report true, this scene a breach? Code checks what is exact, and a model meaning."""
