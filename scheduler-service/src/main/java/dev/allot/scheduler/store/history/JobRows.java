package dev.allot.scheduler.store.history;

import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.repository.Repository;

/** Searches {@link JobRow}s. */
interface JobRows extends Repository<JobRow, Long>, JpaSpecificationExecutor<JobRow> {}
