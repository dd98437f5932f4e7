from lamplighter.hosts.threads import limit_thread_count

limit_thread_count()  # pytest-xdist already uses every core
