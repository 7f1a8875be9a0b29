package dev.allot.scheduler.store.history;

import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.repository.Repository;

/** Searches {@link ChangeRow}s. */
interface ChangeRows extends Repository<ChangeRow, Long>, JpaSpecificationExecutor<ChangeRow> {}
