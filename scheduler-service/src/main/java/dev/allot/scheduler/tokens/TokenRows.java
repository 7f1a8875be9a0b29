package dev.allot.scheduler.tokens;

import java.util.UUID;
import org.springframework.data.repository.CrudRepository;

/** Stores {@link TokenRow}s. */
interface TokenRows extends CrudRepository<TokenRow, UUID> {}
