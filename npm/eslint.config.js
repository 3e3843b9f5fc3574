import web from '../web/eslint.config.js';

export default [...web, { languageOptions: { globals: { process: 'readonly', Buffer: 'readonly', FileReaderSync: 'readonly' } } }];
