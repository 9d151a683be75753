"""Is this report true, and is this scene a breach? Code checks what is exact, and a model checks meaning."""
