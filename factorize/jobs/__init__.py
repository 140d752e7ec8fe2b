"""Workers, the cluster, and the store of finished work."""
