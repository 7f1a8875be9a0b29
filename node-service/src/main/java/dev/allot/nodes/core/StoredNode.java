package dev.allot.nodes.core;

import dev.allot.api.v1.Drain;
import dev.allot.nodes.drivers.Machine;
import org.jspecify.annotations.Nullable;

/** All that outlasts a leader of one node. */
public record StoredNode(Machine machine, @Nullable Drain drain, Verdict verdict) {}
