// lib/api/operations.ts lists the operations. The HTTP server has already refused any other path or method.
export { handleApi as DELETE, handleApi as GET, handleApi as POST, handleApi as PUT } from "@/lib/api/handle";
