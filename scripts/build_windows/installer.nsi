; Interviews, keys and imported models are in the user's data folder, which nothing here names.
; Only what was installed is deleted, by name, as the user may have chosen a folder that holds other things.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
AllowSkipFiles off
SetCompressor zlib
SetCompress ${COMPRESS}

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\memvoice"
!define RUNTIME "$INSTDIR\${PYTHON}"

Name "memvoice ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\memvoice"
InstallDirRegKey HKCU "${REGISTERED}" InstallLocation
BrandingText "A research tool, not a medical device"

!define MUI_FINISHPAGE_TEXT "The memvoice shortcut, on the desktop and in the Start menu, opens the nurse's page."
!define MUI_UNCONFIRMPAGE_TEXT_TOP "memvoice will be removed. Interviews, keys and imported models are kept."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Fail message
    MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
    SetErrorLevel 2
    Abort "${message}"
!macroend

; Windows lets no one write to a library that is loaded.
!macro RefuseWhileRunning
    ${If} ${FileExists} "${RUNTIME}\${PYTHON_DLL}"
        ClearErrors
        FileOpen $0 "${RUNTIME}\${PYTHON_DLL}" a
        ${If} ${Errors}
            !insertmacro Fail "memvoice is running. Close it from its page, then try again."
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

; Leaves the exit status in $0, and tells Explorer that the PATH has changed.
!macro RunStep step
    nsExec::ExecToLog '"${RUNTIME}\python.exe" -m memvoice_windows ${step}'
    Pop $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Section
    !insertmacro RefuseWhileRunning
    ; An earlier release's speech models stay, as the site's model may have been trained with them.
    RMDir /r "${RUNTIME}\Lib"
    RMDir /r "${RUNTIME}\DLLs"
    Delete "${RUNTIME}\*.*"

    SetOutPath "$INSTDIR"
    File "${STAGE}/edge.exe" "${STAGE}/licences.txt"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    SetOutPath "${RUNTIME}"
    File /r "${STAGE}/${PYTHON}/*"

    WriteRegStr HKCU "${REGISTERED}" DisplayName memvoice
    WriteRegStr HKCU "${REGISTERED}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${REGISTERED}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${REGISTERED}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${REGISTERED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'

    SetOutPath "$PROFILE" ; where the shortcuts start
    CreateShortcut "$SMPROGRAMS\memvoice.lnk" "${RUNTIME}\pythonw.exe" "-m memvoice_windows page"
    CreateShortcut "$DESKTOP\memvoice.lnk" "${RUNTIME}\pythonw.exe" "-m memvoice_windows page"

    !insertmacro RunStep install
    ${If} $0 != 0
        !insertmacro Fail "memvoice was copied, but could not be set up. Show details gives the reason."
    ${EndIf}
SectionEnd

Section Uninstall
    !insertmacro RefuseWhileRunning
    !insertmacro RunStep uninstall
    Delete "$SMPROGRAMS\memvoice.lnk"
    Delete "$DESKTOP\memvoice.lnk"
    DeleteRegKey HKCU "${REGISTERED}"
    RMDir /r "${RUNTIME}"
    Delete "$INSTDIR\edge.exe"
    Delete "$INSTDIR\licences.txt"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
SectionEnd
