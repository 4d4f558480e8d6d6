// For `node --import`: from the start, every write fails as on a disk with the fault that DISK_FAULT names.
import { Level } from 'level';
import { DiskFileSystem } from '#dist/common/platform/files/DiskFileSystem.js';

const code = process.env.DISK_FAULT;
const words = { ENOSPC: 'No space left on device', EROFS: 'Read-only file system' }[code];

DiskFileSystem.prototype.openForAppending = () => Promise.reject(Object.assign(new Error(words), { code }));
Level.prototype._open = () =>
  Promise.reject(Object.assign(new Error(`IO error: LOCK: ${words}`), { code: 'LEVEL_IO_ERROR' }));
