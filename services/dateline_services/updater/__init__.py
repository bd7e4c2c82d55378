"""The updater, and the follower through which other services use its network.

    tagged -> Forwarder -> the network topic -> Replica -+-> Checkpointer -> snapshots
              (each updater)                             +-> NetworkFollower (each resolver and console)

The network is what results from applying the network topic's batches in order, each input offset once. So every
replica reaches the same sums, a batch that is sent again changes nothing, and nothing is ever rolled back.
"""
